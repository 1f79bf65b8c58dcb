"""A cluster's analyzer keeps `beach.jpg` as one word, which `beach` does not find."""

from purport.model.vocabulary import Vocabulary
from purport.understand.tokens import stem

_EXTENSIONS = "csv doc docx gif heic jpeg jpg md mov odt pdf png ppt pptx svg txt wav xls xlsx zip"
_STEMS = {extension: stem(extension) for extension in _EXTENSIONS.split()} | {"mp3": "mp", "mp4": "mp"}


def file_names(word: str, vocabulary: Vocabulary) -> list[str]:
    """The word with each extension that follows it in some title."""
    root = stem(word)
    return [f"{word}.{extension}" for extension, end in _STEMS.items() if f"{root} {end}" in vocabulary.title_pairs]
