"""Translations that a system made elsewhere."""

from collections import Counter
from dataclasses import replace

from transjury.domain.base import digest
from transjury.domain.outputs import Output
from transjury.store import Store

CHUNK = 2_000  # records a file, which keeps most under GitHub's advised 1 MB


def add_outputs(store: Store, system: str, outputs: list[Output]) -> int:
    """Store those not yet held. A further answer to the same source becomes the next repeat."""
    held: Counter[tuple[str, str, str, str]] = Counter()
    repeats: dict[tuple[str, str], int] = {}
    for output in store.outputs.under(system):
        held[output.entry, output.source_digest, output.run, output.text] += 1
        asked = output.entry, output.source_digest
        repeats[asked] = max(repeats.get(asked, 0), output.repeat + 1)
    new = []
    for output in outputs:
        asked = output.entry, output.source_digest
        if held[key := (*asked, output.run, output.text)]:
            held[key] -= 1
            continue
        repeat = repeats.get(asked, 0)
        repeats[asked] = repeat + 1
        new.append(replace(output, repeat=repeat) if repeat else output)
    for start in range(0, len(new), CHUNK):
        chunk = new[start : start + CHUNK]
        name = digest(
            *(f"{output.entry} {output.source_digest} {output.repeat}" for output in chunk)
        )
        store.outputs.add(f"{system}/{name}", chunk)
    return len(new)
