# The stages that train and parse. conda picks a CUDA build of torch where there is a GPU.
channels: [conda-forge]
dependencies:
  - python>=3.11
  - defusedxml>=0.7
  - numba>=0.61
  - pyarrow>=17
  - pytorch>=2.6
  - safetensors>=0.4
  - pyyaml>=6
  - regex
  - scikit-learn>=1.5
  - scipy>=1.11
  - tqdm>=4.66
  - tokenizers>=0.21
  - huggingface_hub>=0.30
  - pydantic>=2.8
  - pydantic-core
