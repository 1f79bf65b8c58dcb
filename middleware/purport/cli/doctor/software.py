"""Checks of what is installed on this machine. What no index needs is only noted."""

import shlex
import subprocess
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from shutil import which

from purport import vision
from purport.cli.doctor.finding import Finding
from purport.embed.encoder import DEFAULT_MODEL, load_encoder
from purport.embed.model import ModelError, is_here
from purport.model.picture import PAIRS_FIELD
from purport.model.profile import Profile
from purport.resources import load_lexicon
from purport.understand.parser import PIPELINE, load_parser
from purport.understand.reader import plugins


def recognisers() -> Iterator[Finding]:
    for point in plugins():
        check = f"recogniser {point.name}"
        try:
            point.load()(load_lexicon())
        except Exception as error:  # another package's code may raise anything
            fix = f"Mend or uninstall the package {point.dist.name if point.dist else point.module}."
            yield Finding(check, "failed", f"It cannot be loaded: {error!r}.", fix)
        else:
            yield Finding(check, "ok", f"Loaded from {point.value}.")


def text_models(profiles: Sequence[Profile]) -> Iterator[Finding]:
    users = {profile.encoder: profile.name for profile in profiles if profile.encoder}
    for model, index in users.items():
        download = f"Run `purport explain test --index {shlex.quote(index)}` with a way to the model hub."
        yield _model("text model", model, index, load_encoder, download)
    if not users:
        state = "is here" if is_here(DEFAULT_MODEL) else "is downloaded by the first `purport index load`"
        yield Finding("text model", "ok", f"No index above needs one. {DEFAULT_MODEL} {state}.")


def _model(check: str, model: str, index: str, load: Callable[[str], object], download: str) -> Finding:
    if not is_here(model):
        fix = "Copy its folder to that path." if model.startswith("/") else download
        return Finding(check, "failed", f"{index} needs {model}, which is not on this machine.", fix)
    try:
        load(model)
    except ModelError as error:
        fix = "Delete its folder and purport's cache folder, and get it again."
        return Finding(check, "failed", f"{model} is damaged: {error.__cause__}", fix)
    return Finding(check, "ok", f"{model} loads.")


def pictures(profiles: Sequence[Profile]) -> Iterator[Finding]:
    users = [profile for profile in profiles if profile.looks or PAIRS_FIELD in profile.schema]
    if not vision.is_installed():
        detail = "The images extra is not installed, so no picture is read."
        yield Finding("pictures", "failed" if users else "note", detail, f"Run {vision.HOW_TO_INSTALL}.")
        return
    from purport.vision.look import load_looker
    from purport.vision.objects import MODEL as DETECTOR

    yield Finding("pictures", "ok", "The images extra is installed.")
    for model, index in {profile.looks: profile.name for profile in users if profile.looks}.items():
        download = "Search by a picture once, with a way to the model hub."
        yield _model("picture model", model, index, load_looker, download)
    if users and not is_here(DETECTOR):
        fix = "`purport index load` and `sync` download it when a picture needs it."
        yield Finding("object model", "note", f"{DETECTOR} is not on this machine.", fix)
    yield _tesseract(is_needed=bool(users))


def _tesseract(is_needed: bool) -> Finding:
    program = which("tesseract")
    if program and b"eng" in subprocess.run([program, "--list-langs"], capture_output=True).stdout.split():
        return Finding("Tesseract", "ok", "It is installed, with English.")
    detail = f"{'It has no English data' if program else 'It is not installed'}, so text in pictures is not read."
    fix = "Install it with its English data, as with `apt install tesseract-ocr`."
    return Finding("Tesseract", "warning" if is_needed else "note", detail, fix)


def parser(profiles: Sequence[Profile]) -> Finding:
    fix = "Run `purport parser`."
    if not any(profile.vocabulary.is_an_office for profile in profiles):
        return Finding(
            "parser", "ok", f"No index above needs it. {PIPELINE} is {'' if find_spec(PIPELINE) else 'not '}installed."
        )
    if find_spec(PIPELINE) is None:
        return Finding("parser", "warning", f"{PIPELINE} is not installed, so office requests are read less well.", fix)
    if load_parser() is None:
        return Finding("parser", "failed", f"{PIPELINE} cannot be loaded.", fix)
    return Finding("parser", "ok", f"{PIPELINE} loads.")
