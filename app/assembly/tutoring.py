"""The parts that a learner talks to, built and joined."""

from app.assembly.core import Core
from app.practice.exams import Exams
from app.practice.service import Practice
from app.retrieval.passages import PassageSearch
from app.telemetry.service import Telemetry
from app.tutor.history.conversations import Conversations
from app.tutor.history.kept_summaries import Summaries
from app.tutor.methods.guided.chooser import EvidenceChooser
from app.tutor.methods.guided.method import Responder
from app.tutor.methods.open import prompts
from app.tutor.methods.open.method import OpenMethod
from app.tutor.methods.protocol import Method
from app.tutor.routing.backends import Backends
from app.tutor.routing.planner import Planner
from app.tutor.service import Tutor
from app.tutor.verify.checker import Checker
from app.tutor.warming.warmer import Warmer


class Tutoring:
    def __init__(
        self,
        core: Core,
        planner: Planner,
        warmer: Warmer,
        chooser: EvidenceChooser,
        backends: Backends,
        telemetry: Telemetry,
        checker: Checker | None = None,
    ) -> None:
        """The method is the one whose framing the planner has."""
        self.finder = finder = chooser.finder
        self.conversations = Conversations(core.database)
        summaries, checker = Summaries(core.database), checker or Checker()
        self.method: Method = (
            OpenMethod(
                core.settings,
                PassageSearch(finder.embedder, finder.reranker, finder.extractor),
                summaries,
                checker,
            )
            if planner.framing is prompts.FRAMING
            else Responder(core.settings, chooser, summaries)
        )
        self.tutor = Tutor(
            core, planner, warmer, self.method, backends, self.conversations, telemetry, checker
        )
        self.practice = Practice(core, planner, self.finder, checker)
        self.exams = Exams(core.database, planner._shelf, self.practice)
