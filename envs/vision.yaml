# The stages that encode photographs, prompts and text.
channels: [conda-forge]
dependencies:
  - python>=3.11
  - defusedxml>=0.7
  - numba>=0.61
  - pillow>=10.1
  - platformdirs>=4
  - protobuf
  - pyarrow>=17
  - pytorch>=2.6
  - regex
  - safetensors>=0.4
  - scikit-learn>=1.5
  - pyyaml>=6
  - scipy>=1.11
  - sentencepiece
  - tqdm>=4.66
  - tokenizers>=0.21
  - huggingface_hub>=0.30
  - transformers>=5.2
  - pydantic>=2.8
  - pydantic-core
