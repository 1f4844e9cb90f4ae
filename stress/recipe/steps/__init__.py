"""One module per `steps/NAME.sh`.

Each has `run(context, <inputs...>, <output>)`. Its parameters are the command line: paths in order,
and a keyword-only one is an option that takes a path.
"""
