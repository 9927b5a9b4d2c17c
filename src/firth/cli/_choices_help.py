"""Help that lists the contexts, steps and measures."""

import click

from firth._settings import Settings
from firth._specs import summary, usage


class WithChoices(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from firth.contexts._choices import step_kinds
        from firth.contexts._context import Context
        from firth.space._measures import Measure

        formatter.write_paragraph()
        formatter.write_text(
            "A SPEC is a name and, after a colon, any of its settings: window:5,taper,within=sentence. "
            "The defaults are shown. A flag in brackets is off. A list is a+b."
        )
        groups: dict[str, list[type[Settings]]] = {
            "--context": [*Context._kinds()],
            "--weight": [*step_kinds(weighting=True)],
            "--reduce": [*step_kinds(weighting=False)],
            "--measure": [*Measure._kinds()],
        }
        for option, kinds in groups.items():
            with formatter.section(f"Choices for {option}"):
                formatter.write_dl([(usage(kind), summary(kind)) for kind in kinds])
