"""What a comparison says before any vote. Its sentences are in `templates/messages/compare.txt`."""

from transjury.analysis.corpus import Corpus
from transjury.analysis.cost_forecast import Costs
from transjury.analysis.differences import question_differences
from transjury.analysis.document_figures import documents_table, outputs_by_name
from transjury.analysis.paired_table import differences_table
from transjury.analysis.question import question_of, question_sentence, systems_in_question
from transjury.analysis.scorecards import Scorecards
from transjury.records.entry_filter import EntryFilter
from transjury.records.questions import Comparison
from transjury.reports import Table, dollars, phrase
from transjury.runs.report import RunReport


def comparison_report(
    corpus: Corpus, cards: Scorecards, asked: Comparison, news: list[str], spent: float
) -> RunReport:
    """Report the paired differences, what they suggest, and the price of each system.

    `news` says how this comparison stands to another one.
    """
    question = question_of(asked)
    systems = systems_in_question(corpus, question)
    all_differences = question_differences(corpus, cards, question)

    sentences = [question_sentence(corpus, asked), *news]
    sentences += [differences.suggestion for differences in all_differences]
    sentences.append(phrase("compare.unconfirmed"))
    if spent:
        sentences.append(phrase("compare.spent", spent=spent))

    tables = [differences_table(differences) for differences in all_differences]
    if question.entry_filter == EntryFilter(types=("document",)):
        tables.append(documents_table(corpus, cards, outputs_by_name(corpus, systems)))
    else:
        tables.append(_price_table(corpus, asked, systems))
    return RunReport("done", sentences, tables=tables)


def _price_table(corpus: Corpus, asked: Comparison, systems: list[str]) -> Table:
    """Forecast the price of all the entries in question, also of those that were not run."""
    costs = Costs(corpus, question_of(asked).entry_filter)
    prices = [costs.of(system).dollars for system in systems]
    rows = []
    for system, price in zip(systems, prices, strict=True):
        rows.append((corpus.names[system], dollars(price)))
    caption = phrase("compare.price_caption", has_unknown=None in prices)
    return Table("Price", ("System", costs.covers().capitalize()), rows, caption)
