"""Sentences, tokens and trees, which every stage reads and adds to, and the words in them."""

from pipeline_pkg.doc.punctuation import restricted, with_tree
from pipeline_pkg.doc.sentence import RewardedSpan, Scores, Sentence, Token
from pipeline_pkg.doc.tree import ROOT, UNLABELLED, Constituent, Tree, column_of
from pipeline_pkg.doc.universal import PUNCTUATION, RELATIONS, TAGS
from pipeline_pkg.doc.words import Language, Vocabulary, fold, is_punctuation
