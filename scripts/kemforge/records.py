"""What every manifest and JSON result says about the core that it is for."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kemforge.core.build import Core


def core_record(core: Core) -> dict[str, object]:
    """A key is left out if it has nothing to say."""
    core_set = core.set
    record: dict[str, object] = {"set": core_set.name, "profile": core.profile}
    if core_set.protections:
        record["protect"] = str(core_set.protections)
    if core_set.research_reasons:
        record["research"] = core_set.research_reasons
    return record | core_set.replacements_record()
