"""Which model a case is for, and by which protocol it is called."""

from transjury.llm.models import vendor_behind
from transjury.records.errors import UserError
from transjury.suites.cases import Case
from transjury_providers import Model
from transjury_providers.speech.protocols import find_speech_protocol
from transjury_providers.vendors import COMPATIBLE, DEFAULT_REALTIME_MODEL, SpeechProtocol


def model_id(case: Case) -> str:
    """Return the id of the case's model, or of its provider's default."""
    vendor = vendor_behind(case.provider)
    has_only_one_model = vendor.suite_model == vendor.name
    if case.config.model and not has_only_one_model:
        return case.config.model
    if case.provider == COMPATIBLE:
        raise UserError(f"An {COMPATIBLE} case needs a config.model.")
    return vendor.suite_model or vendor.default_model


def speech_protocol(case: Case) -> SpeechProtocol | None:
    """Return the speech protocol that runs a case, or None if it is run by chat."""
    model = Model(vendor_behind(case.provider).name, model_id(case))
    protocol = find_speech_protocol(model, has_audio=bool(case.recordings))
    if case.recordings and protocol is None:
        raise UserError(
            f"{model.id.casefold()} is called with text alone; "
            f"for audio use {DEFAULT_REALTIME_MODEL} or gemini."
        )
    return protocol
