"""Help that lists commands in their order, and the contexts, steps, measures, rankers and methods."""

import click

from firth._base._settings import Settings
from firth._base._specs import summary, usage


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class WithChoices(click.Command):
    example = "window:5,taper,within=sentence"

    def groups(self) -> dict[str, list[type[Settings]]]:
        from firth.contexts._choices import step_kinds
        from firth.contexts._context import Context
        from firth.space._measures import Measure

        return {
            "--context": [*Context.kinds()],
            "--weight": [*step_kinds(weighting=True)],
            "--reduce": [*step_kinds(weighting=False)],
            "--measure": [*Measure.kinds()],
        }

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text(
            f"A SPEC is a name and, after a colon, any of its settings: {self.example}. "
            "The defaults are shown. A flag in brackets is off. A list is a+b."
        )
        for option, kinds in self.groups().items():
            with formatter.section(f"Choices for {option}"):
                formatter.write_dl([(usage(kind), summary(kind)) for kind in kinds])


class WithRankers(WithChoices):
    example = "bm25:k1=1.5"

    def groups(self) -> dict[str, list[type[Settings]]]:
        from firth.search._rankers import Ranker

        return {"--rank": [*Ranker.kinds()]}


class WithCompositions(WithChoices):
    example = "weighted:0.3,last=0.7"

    def groups(self) -> dict[str, list[type[Settings]]]:
        from firth.phrases.methods import METHODS

        return {"--method": [*METHODS]}


class WithMethods(WithChoices):
    example = "lra:100,thesaurus=wordnet"

    def groups(self) -> dict[str, list[type[Settings]]]:
        from firth.relations._methods import RelationMethod

        return {"--method": [*RelationMethod.kinds()]}
