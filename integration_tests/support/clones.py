"""The target `ci` as a clone of the target `dev`, which is production."""

import shutil

from harness import in_order


class Ci:
    """Saves production's state, and clones `orders` from it."""

    def __init__(self, project):
        self.project, self.state = project, str(project.folder / "production")
        self.defer = ("--defer", "--state", self.state)
        with project.on_dbt_1():
            project.passes("parse", parse=True)
        shutil.copytree(project.folder / "target", self.state, dirs_exist_ok=True)
        self.clone()

    def dbt(self, command, *flags, select="orders", saying=None, **options):
        arguments = (command, "--target", "ci", "-s", *select.split(), *flags)
        if saying:
            self.last = self.project.fails(*arguments, saying=saying, parse=True, **options)
        else:
            self.last = self.project.passes(*arguments, parse=True, **options)
        return self.last

    def clone(self, *flags, select="orders"):
        self.last = self.project.clone("--state", self.state, "-s", *select.split(), *flags)

    def run(self, *flags, **options):
        return self.dbt("run", *self.defer, *flags, **options).counts("orders")

    def rows(self, table="orders", columns="*"):
        return in_order(self.project.sql(f"select {columns} from $schema_ci.{table}"))

    def relations(self):
        listing = "select table_name, table_type from information_schema.tables where table_schema = '$schema_ci'"
        return dict(self.project.sql(listing))


def everything_in_production(project):
    listing = "select table_schema, table_name from information_schema.tables where table_type = 'BASE TABLE'"
    tables = project.sql(listing + " and table_schema in ('$schema', '$schema__dedup')")
    return {table: in_order(project.sql("select * from {}.{}".format(*table))) for table in tables}
