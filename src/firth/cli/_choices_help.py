"""Help that lists commands in their order, and the contexts, steps, measures, rankers and methods."""

import click

from firth._base._settings import Settings
from firth._base._specs import summary, usage


class InOrder(click.Group):
    """A group whose help lists its commands in the order in which they joined it."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class WithChoices(click.Command):
    """A command whose help ends with the choices for each option that takes a spec, such as its `example`.

    This class lists the parts of a recipe. Its subclasses list other choices.
    """

    example = "window:5,taper,within=sentence"

    def groups(self) -> dict[str, list[type[Settings]]]:
        """Return each option with the kinds that it can name. They are imported only when help is asked for."""
        from firth.contexts._context import Context
        from firth.contexts._recipe_specs import step_kinds
        from firth.space._measures import Measure

        return {
            "--context": list(Context.kinds()),
            "--weight": list(step_kinds(weighting=True)),
            "--reduce": list(step_kinds(weighting=False)),
            "--measure": list(Measure.kinds()),
        }

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write how a spec is formed, and then a section of choices for each option."""
        formatter.write_paragraph()
        formatter.write_text(
            f"A SPEC is a name and, after a colon, any of its settings: {self.example}. "
            "The defaults are shown. A name in capitals may be left out. A flag in brackets is off. A list is a+b."
        )
        for option, kinds in self.groups().items():
            with formatter.section(f"Choices for {option}"):
                formatter.write_dl([(usage(kind), summary(kind)) for kind in kinds])


class WithRankers(WithChoices):
    """A command whose help lists the ways to rank documents."""

    example = "bm25:k1=1.5"

    def groups(self) -> dict[str, list[type[Settings]]]:
        from firth.search._rankers import Ranker

        return {"--rank": list(Ranker.kinds())}


class WithCompositions(WithChoices):
    """A command whose help lists the ways to compose a phrase's vector."""

    example = "weighted:0.3,last=0.7"

    def groups(self) -> dict[str, list[type[Settings]]]:
        from firth.phrases.methods import METHODS

        return {"--method": list(METHODS)}


class WithRelationMethods(WithChoices):
    """A command whose help lists the ways to compare relations."""

    example = "lra:100,thesaurus=wordnet"

    def groups(self) -> dict[str, list[type[Settings]]]:
        from firth.relations._methods import RelationMethod

        return {"--method": list(RelationMethod.kinds())}
