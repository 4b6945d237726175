// `config.py`, read and never run.
#pragma once

#include "project/io/yaml.hpp"

namespace sqlrewrite::project {

/// The value of its `config`, in the shape of `config.yaml`. What cannot be told without running it is Unknown.
Yaml read_python_config(const std::shared_ptr<const SourceFile>& file, const Environment& environment);

}  // namespace sqlrewrite::project
