[(comment) (uninterpreted)] @comment
(call
  !receiver
  method: (_) @_method
  arguments: (_ . (string) @include)
  (#any-of? @_method "require" "require_relative" "load"))
[(string) (string_array) (delimited_symbol) (subshell) (regex) (character)] @string
(interpolation) @code
[(integer) (float) (rational) (complex)] @number
[(self) (super) (true) (false)] @keyword

(module name: (_) @module)
(class name: (_) @class)
(method name: (_) @function)
(singleton_method name: (_) @function)
(alias name: (_) @function)
(call
  !receiver
  method: (_) @_method
  arguments: (_ (simple_symbol) @member @extent)
  (#any-of? @_method "attr" "attr_reader" "attr_writer" "attr_accessor"))
(call
  method: (_) @_method
  arguments: (_ . (simple_symbol) @function)
  (#any-of? @_method "define_method" "alias_method"))

[(block) (do_block)] @closure
(assignment left: [(constant) (scope_resolution)] @constant)
(assignment left: [(instance_variable) (class_variable)] @member.assigned)
(operator_assignment left: (instance_variable) @member.assigned "||=")
(assignment left: (_) @variable.assigned)
[
  (method_parameters (_) @parameter @extent)
  (block_parameters (_) @parameter @extent)
  (lambda_parameters (_) @parameter @extent)
]
(exception_variable (_) @variable.assigned)
(for pattern: (_) @variable.assigned @extent)

[
  (left_assignment_list (_) @part)
  (destructured_left_assignment (_) @part)
  (rest_assignment (_) @part)
  (destructured_parameter (_) @part)
  (optional_parameter name: (_) @part)
  (keyword_parameter name: (_) @part)
  (splat_parameter name: (_) @part)
  (hash_splat_parameter name: (_) @part)
  (block_parameter name: (_) @part)
]
[
  (identifier)
  (constant)
  (scope_resolution)
  (instance_variable)
  (class_variable)
  (global_variable)
  (simple_symbol)
  (setter)
  (operator)
] @name
