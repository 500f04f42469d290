# The stages that encode photographs and prompts.
channels: [conda-forge]
dependencies:
  - python>=3.11
  - numba>=0.61
  - pillow>=10.1
  - platformdirs>=4
  - protobuf
  - pyarrow>=17
  - pytorch>=2.6
  - sentencepiece
  - tqdm>=4.66
  - transformers>=5
