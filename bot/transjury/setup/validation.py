"""`validate`: every file of a benchmark, checked by the feature that reads it."""

from transjury.dataset.validation import Validation, validate_data
from transjury.llm.prompts import parse_prompt
from transjury.records.errors import UserError
from transjury.setup.refresh import stale_forms
from transjury.store import Store
from transjury.suites.folder import Suite


def validate(store: Store) -> Validation:
    """Check the data, the prompts, the regression suite and the issue forms."""
    result = Validation()
    config = validate_data(store, result)
    _check_prompts(store, result)
    if (store.suite_folder / "test-cases").is_dir():
        _check_suite(store, result)
    if config:
        _check_forms(store, result)
    return result


def _check_prompts(store: Store, result: Validation) -> None:
    for name in store.prompt_names():
        with result.reading(store.prompts_folder / f"{name}.txt"):
            parse_prompt(name, store.prompt(name))


def _check_suite(store: Store, result: Validation) -> None:
    """Check cases and instructions. Recordings are slow to decode, and left to `eval validate`."""
    suite = Suite(store.suite_folder)
    result.files += len(suite.cases) + len(suite.problems)
    result.errors += suite.problems
    for name in suite.instruction_names():
        with result.reading(suite.folder):
            suite.instruction(name)


def _check_forms(store: Store, result: Validation) -> None:
    try:
        stale = stale_forms(store)
    except UserError as error:
        result.errors += error.problems
        return
    for path in stale:
        result.errors.append(f"{path}:1: does not match config.yaml; run 'transjury forms'")
