"""Reads each product once, for its own facts and for the catalogue's profile."""

from dataclasses import replace
from typing import Any

from purport.catalogue.aspect import Aspect
from purport.catalogue.codes import CodeAspect
from purport.catalogue.denials import DenialAspect
from purport.catalogue.scans import ScanAspect
from purport.catalogue.sizes import SizeAspect
from purport.catalogue.words import WordAspect
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Product
from purport.model.profile import Profile

Findings = dict[str, Any]


class Survey:
    def __init__(self, lexicon: Lexicon) -> None:
        # Each key is the field of `Profile` that takes the aspect's summary.
        self._aspects: dict[str, Aspect[Any, Any]] = {
            "vocabulary": WordAspect(lexicon),
            "sizes": SizeAspect(lexicon),
            "codes": CodeAspect(lexicon),
            "denials": DenialAspect(lexicon),
            "scans": ScanAspect(lexicon),
        }

    def read(self, product: Product) -> Findings:
        return {name: aspect.read(product) for name, aspect in self._aspects.items()}

    def facts(self, findings: Findings) -> Json:
        return {
            key: value for name, aspect in self._aspects.items() for key, value in aspect.facts(findings[name]).items()
        }

    def count(self, product: Product, findings: Findings) -> None:
        for name, aspect in self._aspects.items():
            aspect.count(product, findings[name])

    def complete(self, profile: Profile) -> Profile:
        """The profile, with the summaries of all products counted so far."""
        return replace(profile, **{name: aspect.summary() for name, aspect in self._aspects.items()})
