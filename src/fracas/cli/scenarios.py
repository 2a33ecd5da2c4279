"""`fracas scenarios`."""

from fracas.cli import common


def scenarios() -> None:
    """List the built-in scenarios."""
    from rich import box
    from rich.table import Column, Table

    from fracas.scenario import Scenario, builtin_names

    columns = Column("name", no_wrap=True), Column("units", justify="right", no_wrap=True)
    table = Table(*columns, "what it shows", box=box.SIMPLE_HEAD, show_edge=False)
    for name in builtin_names():
        scenario = Scenario.load(name)
        units = sum(army.count for army in scenario.armies)
        table.add_row(name, f"{units:,}", scenario.description)
    common.print_table(table)
