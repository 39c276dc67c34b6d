"""Keep today's date out of a server's chat template, where it would turn every book cold at midnight."""

from models.messages import TEMPLATE_DATE

DATE_VARIABLES = {"date_string": TEMPLATE_DATE}
"""Llama 3's templates, and their many copies, read the clock only if they are not given this."""

HEADER_SWITCH = "/system_override"
"""SmolLM3's always reads it, unless the system message has this. It then prints no header at all."""

# The header that the model was trained with. The template deletes "/no_think" from a message before it
# deletes the switch, so the one is hidden by putting the other inside it.
UNDATED_HEADER = (
    f"## Metadata\n\nKnowledge Cutoff Date: June 2025\nToday Date: {TEMPLATE_DATE}\n"
    f"Reasoning Mode: /no_{HEADER_SWITCH}think\n\n## Custom Instructions\n\n"
)
