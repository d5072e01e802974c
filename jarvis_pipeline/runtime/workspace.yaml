load_from:
  - python_module:
      module_name: jarvis_pipeline.definitions
      location_name: jarvis
