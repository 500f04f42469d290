"""Zero-shot situation labels. The labeller sees an image's embedding, and never its caption."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pipeline_pkg.doc.vectors import Matrix
from pipeline_pkg.io.grounding.inventory import Inventory
from pipeline_pkg.store.parquet import Row

VERB_PROMPT, NOUN_PROMPT = "a photo of {}.", "a photo of a {}."
# Turns cosines into logits, at about the scale that SigLIP and CLIP learn
SCALE = 100
# How much a verb's best nouns count, beside the verb's own prompts
NOUN_WEIGHT = 0.5
# How much a rare verb is held back, where the inventory gives no scenes for it
RARITY_COST = 1


def prompts_of(inventory: Inventory) -> list[str]:
    verbs = [prompt for verb in inventory for prompt in _verb_prompts(inventory, verb)]
    return list(dict.fromkeys(verbs + [NOUN_PROMPT.format(noun) for noun in _uses(inventory)]))


class Labeller:
    def __init__(self, inventory: Inventory, prompts: Sequence[Row]) -> None:
        vectors = {row["prompt"]: np.asarray(row["vector"], np.float32) for row in prompts}
        uses = _uses(inventory)
        self._verbs, self._nouns = list(inventory), list(uses)
        self._noun_vectors = SCALE * np.stack([vectors[NOUN_PROMPT.format(n)] for n in uses])
        # A noun that can fill many roles is a common one.
        self._noun_prior = np.log(list(uses.values()))
        index = {noun: number for number, noun in enumerate(uses)}
        self._roles = [
            {role: np.array([index[noun] for noun in nouns]) for role, nouns in verb.roles.items()}
            for verb in inventory.values()
        ]
        self._scenes = [
            SCALE * np.stack([vectors[prompt] for prompt in _verb_prompts(inventory, verb)])
            for verb in inventory
        ]
        rarity = {row["prompt"]: row["rarity"] for row in prompts}
        plain = {v: rarity[VERB_PROMPT.format(v)] for v in inventory if not inventory[v].scenes}
        least = min(plain.values(), default=0)
        self._verb_prior = np.array(
            [RARITY_COST * (least - plain.get(v, least)) for v in inventory]
        )

    def label(self, images: Matrix) -> list[Row]:
        """Return a verb and a noun for each of its roles. A confidence is a softmax over rivals."""
        nouns = images @ self._noun_vectors.T + self._noun_prior
        verbs = self._verb_prior + np.stack(
            [
                (images @ scenes.T).max(1)
                + NOUN_WEIGHT * np.mean([nouns[:, role].max(1) for role in roles.values()], 0)
                for scenes, roles in zip(self._scenes, self._roles, strict=True)
            ],
            axis=1,
        )
        return [
            {
                "verb": self._verbs[scores.argmax()],
                "confidence": _top_probability(scores),
                "roles": self._fill(self._roles[scores.argmax()], by_noun),
            }
            for scores, by_noun in zip(verbs, nouns, strict=True)
        ]

    def _fill(self, roles: dict[str, np.ndarray], scores: np.ndarray) -> list[Row]:
        """The surest role chooses first, and a noun is used twice only where there is no other."""
        filled: dict[str, Row] = {}
        taken: list[int] = []
        for role in sorted(roles, key=lambda role: -scores[roles[role]].max()):
            free = np.setdiff1d(roles[role], taken)
            free = free if len(free) else roles[role]
            taken.append(free[scores[free].argmax()])
            noun, confidence = self._nouns[taken[-1]], _top_probability(scores[free])
            filled[role] = {"role": role, "noun": noun, "confidence": confidence}
        return [filled[role] for role in roles]


def _verb_prompts(inventory: Inventory, verb: str) -> list[str]:
    return [VERB_PROMPT.format(scene) for scene in inventory[verb].scenes or [verb]]


def _uses(inventory: Inventory) -> Counter[str]:
    return Counter(n for verb in inventory.values() for role in verb.roles.values() for n in role)


def _top_probability(scores: np.ndarray) -> float:
    return float(1 / np.exp(scores - scores.max()).sum())
