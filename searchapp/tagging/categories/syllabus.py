"""What each category has to learn from, before any learning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from xxhash import xxh3_64_hexdigest

from searchapp.analysis import slug
from searchapp.records import Text
from searchapp.tagging.categories.examples import Example, spellings, with_ancestors, with_labels
from searchapp.tagging.categories.model import Model, Trained
from searchapp.tagging.vocabularies.scheme import Concept


@dataclass
class Subject:
    name: str
    label: str
    concept: Concept
    members: list[int] = field(default_factory=list)
    """Its examples, by their places."""
    verdicts: dict[Text, bool] = field(default_factory=dict)


class Syllabus:
    def __init__(
        self,
        examples: Sequence[Example],
        concepts: Mapping[str, Concept],
        verdicts: Mapping[str, Mapping[Text, bool]],
    ) -> None:
        self.examples = examples
        labels = spellings(examples)
        self.concepts = with_labels(concepts, labels.values())
        names = {label: slug(label) for label in {label for example in examples for label in example.labels}}
        self._given = [{names[label] for label in example.labels} for example in examples]
        self.always_labelled = all(self._given)
        self.exclusive = len(labels) > 1 and all(len(given) <= 1 for given in self._given)

        judged = {name for name in verdicts if name in concepts}
        self.subjects = {
            name: Subject(name, labels.get(name, ""), self.concepts[name], verdicts=dict(verdicts.get(name, {})))
            for name in sorted(labels.keys() | judged)
        }
        for place, given in enumerate(self._given):
            for name in given if self.exclusive else with_ancestors(given, self.concepts) & labels.keys():
                self.subjects[name].members.append(place)

    def record(self, subject: Subject) -> Trained:
        members = sorted(self.examples[place].text.digest for place in subject.members)
        verdicts = sorted((text.id, accepted) for text, accepted in subject.verdicts.items())
        taught = members, verdicts, subject.concept.labels, [] if members else subject.concept.descriptions
        size = len(members) + sum(subject.verdicts.values())
        return Trained(subject.name, subject.label, xxh3_64_hexdigest(repr(taught).encode()), size)

    def outdated(self, model: Model | None) -> list[Subject]:
        known = set(model.categories) if model else set()
        return [subject for subject in self.subjects.values() if self.record(subject) not in known]

    def given(self) -> dict[str, list[str]]:
        return {
            example.text.id if example.indexed else example.text.digest: sorted(given)
            for example, given in zip(self.examples, self._given, strict=True)
        }
