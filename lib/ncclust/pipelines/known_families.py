"""Matching folded items to reference alignments, such as Rfam seeds, without Infernal."""

from collections.abc import Sequence
from pathlib import Path

from ncclust.clustering.families import Match
from ncclust.formats.alignments import read_records
from ncclust.kernel.aligned_space import Sequences, best_targets, evalues
from ncclust.kernel.graph import ABSENT
from ncclust.pipelines.families import FamilySettings
from ncclust.pipelines.folding import FoldSettings, InputSettings, fold_alignments, load_alignments
from ncclust.pipelines.structures import encode_structures
from ncclust.structures.embedding import embed, shipped_model
from ncclust.structures.folded import Folded
from ncclust.support.errors import InputError
from ncclust.support.ledger import Ledger
from ncclust.support.progress import say
from ncclust.support.settings import SENSITIVE


def matches_to_references(path: Path, folded: Sequence[Folded], settings: FamilySettings) -> list[Match]:
    """Each item's best reference, if it is significant. The score is in nats."""
    ledger = Ledger()
    references = load_alignments([path], InputSettings(), ledger)
    for dropped in ledger.dropped:
        say(f"the reference {dropped.id} is not used: {dropped.reason}")
    if not references:
        raise InputError(path, "it holds no usable alignment; give one for each known family, such as Rfam's seeds")
    accessions = {record.id: record.feature("AC") for record in read_records(path, single_sequences=False)}
    best, scores = best_targets(_sequences(folded), _sequences(fold_alignments(references, FoldSettings())))
    found = zip(folded, best.tolist(), scores.tolist(), evalues(scores, len(references)).tolist(), strict=True)
    return [
        Match(item.alignment.id, references[target].id, accessions.get(references[target].id) or "", score, evalue)
        for item, target, score, evalue in found
        if target != ABSENT and evalue <= settings.max_evalue
    ]


def _sequences(folded: Sequence[Folded]) -> Sequences:
    columns = encode_structures(folded, SENSITIVE).columns
    assert columns is not None
    return embed(columns, shipped_model())
