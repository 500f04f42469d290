"""The official validator of Universal Dependencies."""

from udtools.incident import IncidentType
from udtools.validator import Validator

from pipeline_pkg.io.conllu_writer import finished, write_conllu


def errors_of(*paths, level=3):
    state = Validator("ud", level, output=None).validate_files(list(map(str, paths)))
    return [str(found) for found in state.error_tracker if found.get_type() == IncidentType.ERROR]


def errors_in(sentences, folder):
    numbered = (finished(s.with_comment("sent_id", at)) for at, s in enumerate(sentences))
    write_conllu(folder / "validated.conllu", numbered)
    return errors_of(folder / "validated.conllu")
