"""A small grammar of captions, written for this demo. Everything that it makes is generated."""

from random import Random
from typing import NamedTuple

# Each class's tag, the centre of its made-up concreteness ratings, and its words.
CLASSES = {
    "determiner": ("DT", 1.5, "a a a a the the one"),
    "quality": ("JJ", 3.1, "young old small tall happy sleepy curious cheerful"),
    "look": ("JJ", 3.5, "red blue green shiny wooden striped round worn-out"),
    "setting": ("JJ", 3.0, "sunny quiet busy narrow snowy muddy"),
    "being": ("NN", 4.8, "girl boy woman man farmer sailor baker dog goat otter"),
    "thing": ("NN", 4.9, "kite basket ladder drum lantern bucket wheel blanket"),
    "food": ("NN", 4.9, "melon carrot pancake biscuit pear noodle"),
    "clothing": ("NN", 4.8, "hat scarf coat helmet ribbon"),
    "place": ("NN", 4.5, "garden harbour meadow kitchen market bridge barn beach"),
    "location": ("IN", 2.4, "in in near at by behind"),
}
# Each verb's participle and present tense, and the class of its object.
VERBS = [
    ("carrying", "carries", "thing"),
    ("holding", "holds", "thing"),
    ("painting", "paints", "thing"),
    ("pushing", "pushes", "thing"),
    ("eating", "eats", "food"),
    ("sniffing", "sniffs", "food"),
    ("resting", "rests", None),
    ("waiting", "waits", None),
    ("sitting", "sits", None),
]
VERB_RATING = 3.8
OTHER_RATINGS = {"is": 1.6, "with": 2.0}


class Node(NamedTuple):
    label: str
    children: "list[Node]"
    word: str = ""
    head: int = 0  # which child
    relation: str = "root"  # to the parent's head, unless this is the head child

    def leaves(self) -> "list[Node]":
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def as_dependent(self, relation: str) -> "Node":
        return self._replace(relation=relation)


class Scene(NamedTuple):
    verb: tuple[str, str, str | None]
    agent: str
    item: str | None
    place: str


def words_of(word_class: str) -> list[str]:
    return CLASSES[word_class][2].split()


def draw_scene(random: Random) -> Scene:
    verb = random.choice(VERBS)
    item = random.choice(words_of(verb[2])) if verb[2] else None
    return Scene(verb, random.choice(words_of("being")), item, random.choice(words_of("place")))


def describe(scene: Scene, random: Random) -> Node:
    """Draw a caption for a scene: a noun phrase or a clause."""

    def word(word_class: str, relation: str = "root") -> Node:
        tag = CLASSES[word_class][0]
        return Node(tag, [], random.choice(words_of(word_class)), relation=relation)

    def noun_phrase(noun: str, adjectives: str) -> Node:
        children = [word("determiner", "det")]
        children += [word(adjectives, "amod")] if random.random() < 0.45 else []
        return Node("NP", [*children, Node("NN", [], noun)], head=len(children))

    def phrase(preposition: Node, noun: Node) -> Node:
        return Node("PP", [preposition, noun.as_dependent("pobj")], relation="prep")

    def maybe_with(noun: Node, word_class: str, adjectives: str) -> Node:
        other = noun_phrase(random.choice(words_of(word_class)), adjectives)
        extended = Node("NP", [noun, phrase(Node("IN", [], "with"), other)])
        return extended if random.random() < 0.25 else noun

    subject = maybe_with(noun_phrase(scene.agent, "quality"), "clothing", "look")
    location = maybe_with(noun_phrase(scene.place, "setting"), "being", "quality")
    place = phrase(word("location"), location)
    form = random.choices(["bare", "participle", "progressive", "present"], [1, 5, 2, 2])[0]
    if form == "bare":
        return Node("NP", [subject, place])

    verb = Node("VBZ", [], scene.verb[1]) if form == "present" else Node("VBG", [], scene.verb[0])
    objects = [noun_phrase(scene.item, "look").as_dependent("dobj")] if scene.item else []
    places = [place] if not objects or random.random() < 0.6 else []
    predicate = Node("VP", [verb, *objects, *places])
    if form == "participle":
        return Node("NP", [subject, predicate.as_dependent("partmod")])
    if form == "progressive":
        predicate = Node("VP", [Node("VBZ", [], "is", relation="aux"), predicate], head=1)
    return Node("S", [subject.as_dependent("nsubj"), predicate], head=1)
