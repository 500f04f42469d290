# The stages that read and prepare text.
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11
  - fasttext
  - nltk>=3.9
  - openpyxl>=3.1
  - pandas>=2.2
  - pyarrow>=17
  - pyyaml>=6
  - spacy>=3.8,<4
  - spacy-lookups-data
