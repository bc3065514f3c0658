"""The browser runtime. This folder is also an npm package, for single-page apps."""
