"""The parts that a learner talks to, built and joined."""

from app.core import Core
from app.practice.service import Practice
from app.telemetry.service import Telemetry
from app.tutor.history.conversations import Conversations
from app.tutor.history.kept_summaries import Summaries
from app.tutor.methods.guided.chooser import EvidenceChooser
from app.tutor.methods.guided.method import Responder
from app.tutor.routing.backends import Backends
from app.tutor.routing.planner import Planner
from app.tutor.service import Tutor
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
    ) -> None:
        self.finder = chooser.finder
        self.conversations = Conversations(core.database)
        responder = Responder(core.settings, chooser, Summaries(core.database))
        self.tutor = Tutor(core, planner, warmer, responder, backends, self.conversations, telemetry)
        self.practice = Practice(core, planner, self.finder)
