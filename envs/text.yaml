# The stages that read and prepare text.
channels: [conda-forge]
dependencies:
  - python>=3.11
  - defusedxml>=0.7
  - fasttext
  - jinja2>=3.1
  - matplotlib-base>=3.8
  - nltk>=3.10.2
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.1
  - pyarrow>=17
  - pyyaml>=6
  - regex
  - scikit-learn>=1.5
  - scipy>=1.11
  - spacy>=3.8,<4
  - spacy-lookups-data
  - pydantic>=2.8
