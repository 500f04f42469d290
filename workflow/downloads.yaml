# The files of Su et al. (2021) that `data.source: download` fetches, pinned by git blob id.
# Captions and frames are each joined from a file of image ids and a parallel file of text.
download:
  url: https://raw.githubusercontent.com/ruisi-su/concrete_dep
  files:
    ratings:
      - commit: fb5541ad0439ff3bc9482d8b9dc3a1dc27cbe50b
        path: data/concreteness_modified.txt
        blob: b37623964c9f94e2751eb64a6e098896b9a44de7
    train_captions:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/train_ids.txt
        blob: c46145e91383a6118f46232a019542d4a0d4c1f0
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/train_caps.txt
        blob: c0902ad7e222a8716abcc8c64e11e57858f556bd
    train_frames:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/train_ids.txt
        blob: c46145e91383a6118f46232a019542d4a0d4c1f0
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/train_frames.txt
        blob: dcc9d5f064aff93db9cba20bf39e4855b876ea94
    dev_captions:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/dev_ids.txt
        blob: 00718b0cf9abbc9a03df72a8cf3122f869f1620f
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/dev_caps.txt
        blob: f7386145c64b56043ca20c89f295e8c3003ca8c7
    dev_frames:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/dev_ids.txt
        blob: 00718b0cf9abbc9a03df72a8cf3122f869f1620f
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/dev_frames.txt
        blob: 85cf1fb9943371eca82b62475e2bb46072b37c9d
    dev_trees:
      - commit: fb5541ad0439ff3bc9482d8b9dc3a1dc27cbe50b
        path: data/proc_data/clean.dev_trees.txt
        blob: cf0629f7474983fd2ef1b818c1321b9c7db1a883
    dev_dependencies:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: compound-pcfg/data/dep/dev.conllx
        blob: 11604dcd42d0e1bd9d173daa4d3ec1f9420f51d6
    test_captions:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/test_ids.txt
        blob: 8b85e47da6c4ece11d607c3aac5baf57b5555be1
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/test_caps.txt
        blob: d68ab72a7a8f2303236b4c922145f350cf8ef983
    test_frames:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/test_ids.txt
        blob: 8b85e47da6c4ece11d607c3aac5baf57b5555be1
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: data/coco/VGNSL_split/test_frames.txt
        blob: 0be40feca660f958071330ba4caefddfaee1853c
    test_trees:
      - commit: fb5541ad0439ff3bc9482d8b9dc3a1dc27cbe50b
        path: data/proc_data/clean.test_trees.txt
        blob: 33f46d917380a51d94eaf487bba3ab63bf54f31b
    test_dependencies:
      - commit: 1887b5aa996c810c180549a59867ae5647c11f50
        path: compound-pcfg/data/dep/test.conllx
        blob: 6d5859f462fc8428435857e432e04d86ffee17fb
  # UD English ParTUT 2.2, for the Minimalist Grammar experiments
  treebank_url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-ParTUT
  treebank:
    train:
      commit: 66b8ce74529b
      path: en_partut-ud-train.conllu
      blob: 04f6b3c26c5b1d1e74b7c6ef1d7820ceba7d3571
    dev:
      commit: 66b8ce74529b
      path: en_partut-ud-dev.conllu
      blob: 34b64e25037c09dbe5305dfe5215f5f11f63ae4a
    test:
      commit: 66b8ce74529b
      path: en_partut-ud-test.conllu
      blob: 7e228cca5bd65763aec650706821bca99a160b71
