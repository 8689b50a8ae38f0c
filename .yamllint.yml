extends: default
rules:
  document-start: disable
  indentation: {spaces: 2, indent-sequences: consistent}
  line-length: {max: 120}
  truthy: {check-keys: false}
