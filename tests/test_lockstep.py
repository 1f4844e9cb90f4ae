from stress.lockstep import in_lockstep


def test_jobs_take_turns_unless_one_may_not_wait_and_results_keep_their_order():
    done = []

    def job(name, steps, may_wait=True):
        for step in range(steps):
            done.append(f"{name}{step}")
            yield may_wait
        return name

    assert in_lockstep([job("a", 3), job("b", 2, False), job("c", 0), job("d", 2)]) == list("abcd")
    assert done == ["a0", "b0", "b1", "d0", "a1", "d1", "a2"]
