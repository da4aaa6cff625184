"""Which outputs a run still lacks, and the calls that would make them."""

from dataclasses import dataclass, field, replace

from transjury.llm.costs import PlannedCall
from transjury.llm.reply_limit import fits, is_worth_dividing, larger_limit, longest_reply
from transjury.records.entries import Entry
from transjury.records.outputs import Output, System
from transjury.runs.parts import Part, halves, join
from transjury.runs.run import ActiveRun
from transjury.runs.systems import ModelSystem
from transjury_providers import Call

# Parts of a source in their order, each with its output. None means that a call is still missing.
Translated = list[tuple[Part, Output]] | None


@dataclass(frozen=True)
class MissingCall(PlannedCall):
    """A call to make, and the blank outputs that its reply fills. Equal calls are made once."""

    key: str
    awaited: list[Output]


@dataclass(frozen=True)
class Missing:
    """`free` are outputs that need no call.

    They are a floor's, or were paid for under another name, or are joined from a document's parts.
    """

    calls: dict[str, MissingCall] = field(default_factory=dict)
    free: list[Output] = field(default_factory=list)


def find_missing(run: ActiveRun) -> Missing:
    """List what a run lacks, entry by entry, so that one that stops early is still fair to all."""
    missing = Missing()
    for floor in run.floors:
        for entry in run.options.entries:
            if not run.outputs.find(floor.system, entry, 0):
                blank = _blank(run, floor.system, entry)
                missing.free.append(replace(blank, text=floor.translate(entry.source), cost=0))
    for repeat in range(run.options.repeats):
        for entry in run.options.entries:
            for model_system in run.model_systems:
                stored = run.outputs.find(model_system.system, entry, repeat)
                if stored is None or stored.status == "truncated":
                    _Search(missing, run, model_system, entry, repeat).add_whole(stored)
    return missing


class _Search:
    """Adds to `missing` what one system still lacks for one entry."""

    def __init__(
        self, missing: Missing, run: ActiveRun, model_system: ModelSystem, entry: Entry, repeat: int
    ) -> None:
        self._missing = missing
        self._outputs = run.outputs
        self._model_system = model_system
        self._model = model_system.model
        self._entry = entry
        self._whole = Part(0, len(entry.source))
        self._blank = _blank(run, model_system.system, entry, repeat)

    def add_whole(self, stored: Output | None) -> None:
        """Add the entry's calls or, if none is needed, the output that earlier replies make."""
        blank = self._blank
        call = self._model_system.call(self._entry)
        keys = self._model_system.keys(call, blank.repeat)
        earlier = stored or self._outputs.find_by_call(keys)
        if earlier and not stored:
            copy = replace(earlier, system=blank.system, entry=blank.entry, run=blank.run)
            self._missing.free.append(replace(copy, source_digest=blank.source_digest, part=None))

        translated = self._search(self._whole, call, earlier, longest_reply(self._model))
        if translated and len(translated) > 1:
            self._missing.free.append(
                join(replace(blank, call=keys[0]), self._entry.source, translated)
            )

    def _search(
        self, part: Part, call: Call, earlier: Output | None, room: int | None
    ) -> Translated:
        """Return a part's outputs, or add the calls for them. `room` is the longest reply."""
        if earlier and earlier.status != "truncated":
            return [(part, earlier)]
        text = part.of(self._entry.source)
        limit = self._limit(call, earlier)
        if earlier and limit is None:
            # A server may have a limit of its own, which shows in how far the reply got.
            room = earlier.output_tokens or room
        if self._should_divide(part, text, limit, room):
            two_parts = halves(self._entry, part)
            if two_parts:
                return self._search_each(two_parts, room)
        if limit is not None:
            self._add_call(part, call, limit)
            return None
        return [(part, earlier)] if earlier else None

    def _search_each(self, parts: tuple[Part, Part], room: int | None) -> Translated:
        translated = []
        is_complete = True
        for part in parts:
            call = self._model_system.call(self._entry, part.of(self._entry.source))
            earlier = self._outputs.find_by_call(self._model_system.keys(call, self._blank.repeat))
            found = self._search(part, call, earlier, room)
            is_complete = is_complete and found is not None
            translated += found or []
        return translated if is_complete else None

    def _should_divide(self, part: Part, text: str, limit: int | None, room: int | None) -> bool:
        if not self._entry.has_passages:
            return False
        if any(part.holds(Part(*paid)) for paid in self._outputs.paid_parts(self._blank)):
            return True
        if limit is None:  # it was cut off, and there is no more room
            return is_worth_dividing(text, room)
        return not fits(self._model, text, room)

    def _limit(self, call: Call, earlier: Output | None) -> int | None:
        """Return the reply limit for a call, or None if `earlier` was cut off and has to stand."""
        model = self._model
        limit = call.max_tokens
        if earlier:
            tried = replace(call, max_tokens=self._limit_tried(call, earlier))
            larger = larger_limit(model, tried, earlier.text)
            if larger is None:
                return None
            limit = larger
        if model.max_tokens:
            return limit
        return max(limit, self._outputs.needed_limit(self._model_system.system, self._entry))

    def _limit_tried(self, call: Call, earlier: Output) -> int:
        if earlier.reply_limit:
            return earlier.reply_limit
        if self._model.max_tokens and earlier.output_tokens:
            return earlier.output_tokens  # it names no limit, but it used all that it had
        return call.max_tokens

    def _add_call(self, part: Part, call: Call, limit: int) -> None:
        entry = self._entry
        is_whole = part == self._whole
        is_default = not self._model.max_tokens and limit == call.max_tokens
        key = self._model_system.keys(call, self._blank.repeat)[0]
        if key not in self._missing.calls:
            if limit != call.max_tokens:
                call = replace(call, max_tokens=limit)
            likely_text = entry.reference if is_whole and entry.reference else part.of(entry.source)
            self._missing.calls[key] = MissingCall(self._model, call, likely_text, key, awaited=[])
        blank = replace(
            self._blank,
            call=key,
            reply_limit=None if is_default else limit,
            part=None if is_whole else (part.start, part.end),
        )
        self._missing.calls[key].awaited.append(blank)


def _blank(run: ActiveRun, system: System, entry: Entry, repeat: int = 0) -> Output:
    return Output(
        system=system.id,
        entry=entry.id,
        source_digest=entry.source_digest,
        text="",
        repeat=repeat,
        run=run.job.id,
    )
