"""What feature and neighbour files both say of their items."""

from typing import Any

from ncclust.formats.archives import Archive, require
from ncclust.kernel.features import EVIDENCE, Features
from ncclust.kernel.graph import NeighbourGraph
from ncclust.support.place import Place
from ncclust.support.settings import METHODS


def item_details(items: Features | NeighbourGraph) -> dict[str, Any]:
    return {
        "evidence": items.evidence,
        "method": items.method,
        "ids": items.ids,
        "places": [_place(place) for place in items.places],
        "origins": items.origins and [_place(origin) for origin in items.origins],
    }


def read_items(archive: Archive) -> dict[str, Any]:
    details = archive.details
    ids, places = list(details["ids"]), [_place(place) for place in details["places"]]
    origins = details["origins"] and [_place(origin) for origin in details["origins"]]
    require(details["evidence"] in EVIDENCE and details["method"] in METHODS, "an unknown method")
    require(all(isinstance(name, str) for name in ids) and len(set(ids)) == len(ids), "ids are not distinct text")
    require(len(places) == len(ids) == len(origins or ids), "places do not match the ids")
    return {
        "evidence": details["evidence"],
        "method": details["method"],
        "ids": ids,
        "places": places,
        "origins": origins,
    }


def _place(fields: Any) -> Place | None:
    if fields is None:
        return None
    chrom, start, end, strand = fields
    return Place(str(chrom), int(start), int(end), str(strand))
