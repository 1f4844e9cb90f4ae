"""Pronunciations for words that no dictionary has, from espeak-ng's spelling rules."""

import ctypes
import re
import threading
from functools import cache

from stress.errors import LexstressError
from stress.lexicon.phones import VOWELS, Pronunciation

_IPA = (
    "aɪ AY,aʊ AW,eɪ EY,oʊ OW,əʊ OW,ɔɪ OY,tʃ CH,dʒ JH,n̩ AH N,l̩ AH L,m̩ AH M,ɜːɹ ER,ɚɹ ER,"
    "ɑ AA,a AE,æ AE,ʌ AH,ə AH,ɐ AH,ɔ AO,o AO,ɒ AA,ɛ EH,e EY,ɚ ER,ɜ ER,ɪ IH,ᵻ IH,i IY,ʊ UH,u UW,"
    "b B,d D,ð DH,f F,ɡ G,h HH,k K,x K,l L,ɬ L,m M,n N,ŋ NG,p P,ɹ R,r R,s S,ʃ SH,t T,ɾ T,ʔ T,"
    "θ TH,v V,w W,j Y,z Z,ʒ ZH"
)
_ARPABET = {entry.split()[0]: entry.split()[1:] for entry in _IPA.split(",")}
_SYMBOL = re.compile("|".join(["ˈ", "ˌ", *sorted(_ARPABET, key=len, reverse=True)]))
# From espeak-ng's speak_lib.h.
_OUTPUT_SYNCHRONOUS, _DONT_EXIT, _CHARS_UTF8, _PHONEMES_IPA = 2, 0x8000, 1, 2
_ONE_CALLER = threading.Lock()  # the library keeps its state in globals


def guess(word: str) -> Pronunciation:
    """A pronunciation for a lower-case word."""
    symbols, digit = [], "0"
    for symbol in _SYMBOL.findall(ipa(word)):
        if symbol in "ˈˌ":
            digit = "1" if symbol == "ˈ" else "2"
        for phone in _ARPABET.get(symbol, []):
            symbols.append(phone + digit if phone in VOWELS else phone)
            digit = "0" if phone in VOWELS else digit
    if not any(symbol[-1].isdigit() for symbol in symbols):
        symbols.insert(1, "AH0")  # "hmm", "shh": every word needs a nucleus
    return Pronunciation.parse(" ".join(symbols))


def ipa(word: str) -> str:
    """espeak-ng's American transcription of a word, with `ˈ` and `ˌ` before stressed vowels."""
    text = ctypes.c_char_p(word.encode())
    with _ONE_CALLER:
        spoken = _espeak().espeak_TextToPhonemes(ctypes.byref(text), _CHARS_UTF8, _PHONEMES_IPA)
    return str(spoken.decode()).strip()


@cache
def _espeak() -> ctypes.CDLL:
    import espeakng_loader

    library = ctypes.CDLL(espeakng_loader.get_library_path())
    data = espeakng_loader.get_data_path()
    library.espeak_Initialize(_OUTPUT_SYNCHRONOUS, 0, data.encode(), _DONT_EXIT)
    if library.espeak_SetVoiceByName(b"en-us"):
        raise LexstressError(f"{data}: espeak-ng cannot load its English voice from here")
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library
