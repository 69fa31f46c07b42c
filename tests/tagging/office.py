"""An invented firm's documents, and a way to look at their tags."""

from searchapp.resources import bundled
from searchapp.retrieval import documents, profiles
from tests.support import Site

SECRETS = "4111 1111 1111 1111", "078-05-1120"

DOCUMENTS = {
    "turbine-1": "The wind turbine on the ridge stopped in the night. A crew inspected the rotor blade at dawn.",
    "turbine-2": "We ordered two wind turbines for the coast. Each of the rotor blades arrives by ship.",
    "turbine-3": "Ice forms on a rotor blade in winter, and the wind-turbine is then shut down for a while.",
    "profit-1": "The firm made a pre-tax profit in the spring, against a loss in the previous year.",
    "profit-2": "Analysts expect the pretax profit to grow, although the current level is low.",
    "profit-3": "Its rate of return fell in the previous year. We want a rate of return above the current level.",
    "bank-1": "The Bank of Canada (BoC) raised its rate on Tuesday. The BoC said that prices were rising.",
    "bank-2": "Traders said that the BoC would wait until the summer before it moved again.",
    "acronym-1": "We signed a power purchase agreement (PPA) with the city. The PPA runs for twenty years.",
    "acronym-3": "Farmers were paid under the export enhancement program (EEP) until it was closed.",
    "agency": "We wrote to the Food and Drug Administration in May, and the Food and Drug Administration has replied.",
    "acronym-2": "The lawyers have read the PPA and found nothing that we would need to change in it.",
    "ruiz-1": "On Monday, Ana Ruiz said that the audit was finished. Ms Ruiz thanked the staff for their help.",
    "ruiz-2": "The form lists the author as Ruiz, Ana and gives no other detail about who wrote it.",
    "marsh-1": "The report was written by Wendy Marsh, who leads the team.",
    "marsh-2": "We asked Wendy Marsh about the audit, and she agreed to help.",
    "marsh-3": "Our colleague Wendy Marsh retires in June.",
    "marsh-odd": "She works at Wendy Marsh as an analyst.",
    "holt-1": "Shares of Carter Holt rose after the merger with its rival.",
    "holt-2": "The contract was awarded to Carter Holt and its subsidiaries.",
    "holt-3": "Analysts at Carter Holt expect a fall.",
    "holt-4": "The bonds were sold by Carter Holt and two other banks.",
    "holt-odd": "My friend Carter Holt was born in May.",
    "travel-1": "The sales team flew to Toronto on Friday and stayed in Toronto for the rest of the week.",
    "travel-2": "We opened an office in Houston last spring, and another in the U.K. in the autumn.",
    "drugs": "The nurse gave him Tylenol in the morning, and he was told to avoid ibuprofen with it.",
    "contact": "Write to Help@Example.org or call (613) 555-0142 about ticket TCK-20417 before 5 March 2024.",
    "payroll": f"He paid with the card {SECRETS[0]} and gave {SECRETS[1]} as his number when he was asked.",
    "is-a": "A centrifugal pump is a rotating machine. We buy metals such as copper, zinc and nickel.",
    "part-of": "The impeller is part of the centrifugal pump.",
    "synonym": "We sell gypsum board, also known as drywall, to builders.",
    "used-for": "Limestone is used to make cement.",
    "made-of": "The drive shaft is made of stainless steel.",
    "causes": "Salt water causes corrosion.",
    "located-in": "Norvane Systems Inc is based in Ottawa. Norvane said that it would stay there.",
    "not-the-effect": "A faulty relay caused the water pump to stop. Lower oil prices cause layoffs.",
    "pump": "The water pump in the cellar is noisy, so we ordered a new water pump from the same people.",
    "deed": "A study is made of steel pipes.",
    "heading": "BACKGROUND Antiviral drugs are used to treat influenza.",
    "own-relation": "The heat pump replaces the gas boiler.",
    "negated": "Fresh water does not cause erosion. Brass is never used for bearings."
    " Nobody thinks that dust causes rust.",
    "doubted": "If humidity causes mould, we will move. Is it true that vibration causes cracks?",
    "french-1": "Le conseil a approuvé le plan de formation pour tous les employés de la région. La sécurité"
    " informatique est au centre de ce travail, et nous en parlerons avec les équipes.",
    "french-2": "Nous avons revu les plans de formation avec les syndicats, car la sécurité informatique ne peut pas"
    " attendre. La rouille provoque des fuites. Le gel ne provoque pas de fissures.",
}

TAXONOMIES = {
    "lists/drugs.txt": "paracetamol | acetaminophen | Tylenol\nibuprofen\n",
    "entities.yaml": (bundled("taxonomies") / "entities.yaml").read_text()
    + "tickets:\n  TICKET: {regex: 'TCK-\\d+'}\n",
    "relations.yaml": (bundled("taxonomies") / "relations.yaml")
    .read_text()
    .replace("  relations:\n", "  relations:\n    replaces: [^X replaces Y]\n", 1),
}


class Tagged(Site):
    def customise(self, taxonomies):
        for name, text in taxonomies.items():
            (self.data / "taxonomies" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.data / "taxonomies" / name).write_text(text)
        return self

    def put(self, texts):
        """Make these, by id, the whole corpus."""
        assert not self.index_records([{"id": id, "text": text} for id, text in texts.items()], until="tags")
        return self

    def tags(self, id):
        with self.view() as view:
            return {tag.key: tag for tag in documents.show(view, id).tags}

    def holders(self, key):
        return self.found(filters=[key])

    def terms(self):
        with self.view() as view:
            return {term.label: term for term in profiles.best_terms(view, 1000)}

    def profile(self, text):
        with self.view() as view:
            return profiles.profile(view, profiles.tag_named(view, text))

    def relations(self, id):
        """What one document states, by label."""
        with self.view() as view:
            query = "SELECT subject, relation, object FROM statements WHERE number = ?"
            rows = view.catalogue.sql.execute(query, (view.document(id).number,)).fetchall()
            return {(view.tags([x])[0].label, relation, view.tags([y])[0].label) for x, relation, y in rows}

    def export(self):
        with self.view() as view:
            return {document["id"]: document["tags"] for document in documents.export(view)}
