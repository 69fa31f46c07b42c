import pytest

from searchapp.web.app import create_app
from tests.support import Site

FILLER = " ".join(f"Item {number} of the stores list was counted and shelved by the day shift." for number in range(45))

OFFICE = {
    "people/index.md": "# Welcome to the company\n\nOnboarding starts here: your first week, accounts and equipment.",
    "people/checklist.md": "# Contractor onboarding checklist\n\nOnboarding forms for contractors. See [it](index.md).",
    "people/old.md": "# Onboarding\n\nThis page has been retired. Onboarding is elsewhere now.",
    "people/leave.md": "# Annual leave\n\nStaff get twenty days of annual leave. [Start here](index.md).",
    "people/parents.md": "# Parental leave\n\nNew mothers and fathers receive twelve paid weeks after a birth.",
    "people/pension.md": "# Pension\n\nThe Thrift Savings Plan (TSP) holds your retirement money. [Home](index.md)",
    "people/payslip.md": "# Payslips\n\nYour payslip lists tax, insurance and TSP deductions.",
    "people/matching.md": "# Employer share\n\nWe add five percent to the Thrift Savings Plan.",
    "finance/expenses.md": "# Travel expenses\n\nSubmit receipts for reimbursement within thirty days of a journey.",
    "finance/cards.md": "# Cards\n\nA credit card is issued for travel. Reimbursement is not needed then.",
    "finance/annual_report_2024.md": "# Our year\n\nRevenue rose, and the budget held.",
    "finance/notes.md": "# Notes\n\nThe annual report 2024, the annual report 2024 draft, and our year end.",
    "finance/billing.md": "---\ntitle: Billing rules\nredirect_to: https://example.org/billing\n---\n",
    "plant/valve.md": "# Valve datasheet\n\nThe XR-K4410B valve is rated for ten bar.",
    "plant/other.md": "# Valve spares\n\nOrder 14410 and K4411 valve seals from the stores.",
    "plant/far.md": "# Week one\n\nThe barrier was painted. Many other things happened that week, and then a flood.",
    "plant/near.md": "# Week two\n\nThe flood barrier was painted. Many other things happened that week, and then a.",
    "plant/manual.md": f"# Stores manual\n\n{FILLER}\n\n## Stings\n\n"
    + "If a wasp or a bee stings a worker, remove the sting, apply ice and watch for an allergic reaction. " * 3,
    "it/laptops.md": "# Laptops\n\nReport a lost or stolen laptop to the help desk at once.",
    "it/odd.md": "# Backups -weekly (draft)\n\nTapes rotate.",
}


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    """With vectors."""
    site = Site(tmp_path_factory.mktemp("office"), settings="workers = 1\n")
    site.index(OFFICE, until=None)
    return site


@pytest.fixture(scope="session")
def api(office):
    client = create_app(office.settings).test_client()
    return lambda path="/api/search", **arguments: client.get(path, query_string=arguments)


def names(results):
    return [hit.name or hit.id for hit in results.hits]
