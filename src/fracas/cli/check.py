"""`fracas check`."""

from fracas.cli import common


def check(scenario: common.ScenarioArgument, settings: common.SetOption = None) -> None:
    """Report every fault in a scenario, and warn of what is legal but senseless."""
    loaded = common.load_scenario(scenario, settings)
    with common.compile_notice():
        warnings = loaded.warnings()
    for warning in warnings:
        common.tell(f"warning: {scenario}: {warning}")
    units = sum(army.count for army in loaded.armies)
    summary = f"no errors (warnings: {len(warnings)}, units: {units:,}, teams: {len(loaded.teams)})"
    print(common.printable(f"{scenario}: {summary}"))
