"""What a run needs for its neural parser: which networks, which encoder, and how many shards."""

from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path

from pipeline_pkg.base.errors import InputError
from pipeline_pkg.base.settings import NO_ENCODER, SAMPLE_TOKENS
from pipeline_pkg.config.inputs import in_folder
from pipeline_pkg.config.recipes import System
from pipeline_pkg.config.schema import Config
from pipeline_pkg.config.size import estimated_tokens
from pipeline_pkg.grammar.kinds import LIGHT
from pipeline_pkg.store.networks import BUNDLED, read_description


class NeuralParsers:
    """A run's neural parsers. Experiments with like settings share one, named for the first."""

    def __init__(self, config: Config, systems: Mapping[str, System]) -> None:
        self._config, self._systems = config, systems
        is_absent = config.encoder.model.lower() == NO_ENCODER
        self.encoder = None if is_absent else config.encoder.model

    def of(self, name: str) -> str | None:
        system = self._systems[name]
        if system.ensemble:
            return self.of(system.ensemble.of)
        twins = (
            n
            for n, other in self._systems.items()
            if other.has_parser()
            and other.transfer == system.transfer
            and other.settings.model.ratings == system.settings.model.ratings
        )
        return next(twins) if system.has_parser() else None

    def behind(self, name: str) -> str | None:
        """Return an experiment's own reader or, for a light one, its teacher's."""
        system = self._systems[name]
        return self.of(system.teacher if system.kind == LIGHT and system.teacher else name)

    def networks(self, reader: str) -> Path:
        return (
            in_folder(self._config, self._systems[reader].transfer.networks, "transfer.networks")
            or BUNDLED
        )

    def encoder_of(self, reader: str) -> str | None:
        return self.encoder if self._systems[reader].transfer.encoder else None

    def check(self, reader: str) -> None:
        """Refuse an encoder that is plainly not the networks'. A copy is checked when it loads."""
        expected, given = read_description(self.networks(reader)).encoder, self.encoder_of(reader)
        if given is None or given == expected:
            return
        if expected is None:
            raise InputError(f"{self.networks(reader)} reads no encoder. Give --encoder none.")
        if not Path(given, "config.json").is_file():
            raise InputError(
                f"{given} is not a folder with a copy of {expected}, which the networks were "
                "trained to read. Correct --encoder, or give none. For another encoder, rebuild "
                "the networks with the preset cues."
            )

    def shards(self, files: Sequence[Path]) -> int:
        """Return how many jobs share the encoding."""
        made = Path(self._config.out, "data")
        tokens = sum(estimated_tokens(path) for path in files if not path.is_relative_to(made))
        most = self._config.corpus.encoded_tokens if self._config.data.text else SAMPLE_TOKENS
        return max(1, ceil(min(tokens, most or tokens) / self._config.encoder.shard_size))

    def other_shards(self, text: Sequence[Path]) -> int:
        """Return how many jobs parse what the encoder does not read: none, for a small text."""
        most, size = self._config.corpus.encoded_tokens, self._config.corpus.shard_size
        tokens = sum(map(estimated_tokens, text))
        # The count is an estimate, so a text that is near the bound is taken to be past it.
        count = max(1, ceil((tokens - most) / size)) if most and tokens > 0.9 * most else 0
        # On two cores, an odd one out would run alone.
        return count + count % 2 if count > 1 else count
