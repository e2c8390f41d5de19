(comment) @comment
[
  (require_expression (string) @include)
  (require_once_expression (string) @include)
  (include_expression (string) @include)
  (include_once_expression (string) @include)
]
[
  (encapsed_string [(string_content) (escape_sequence)] @string)
  (heredoc_body [(string_content) (escape_sequence)] @string)
  (shell_command_expression [(string_content) (escape_sequence)] @string)
]
[
  (encapsed_string (_) @code)
  (heredoc_body (_) @code)
  (shell_command_expression (_) @code)
]
[(string) (encapsed_string) (heredoc) (nowdoc) (shell_command_expression) (text)] @string
[(integer) (float)] @number
[(php_tag) (php_end_tag) (boolean) (null) (primitive_type) (var_modifier)] @keyword

(namespace_definition name: (_) @namespace)
(class_declaration name: (_) @class)
(interface_declaration name: (_) @interface)
(trait_declaration name: (_) @interface)
(enum_declaration name: (_) @enum)
(enum_case name: (_) @enumerator)
(const_element . (name) @constant)
(function_call_expression
  function: (name) @_function
  arguments: (_ . (argument (string) @constant @name))
  (#eq? @_function "define"))
(property_element name: (_) @member)
(property_promotion_parameter name: (_) @member.assigned)
(function_definition name: (_) @function)
(method_declaration name: (_) @prototype !body)
(method_declaration name: (_) @function)

[(anonymous_function) (arrow_function)] @closure
(simple_parameter name: (_) @parameter)
(variadic_parameter name: (_) @parameter)
(assignment_expression left: [(variable_name) (list_literal)] @variable.assigned)
(reference_assignment_expression left: (variable_name) @variable.assigned)
(foreach_statement "as" . (_) @variable.assigned @extent)
(static_variable_declaration name: (_) @variable.assigned)
(catch_clause name: (_) @variable.assigned @extent)
(named_label_statement (name) @label)

[
  (variable_name (name) @part)
  (by_ref (variable_name) @part)
  (pair [(variable_name) (by_ref) (list_literal)] @part)
  (list_literal [(variable_name) (by_ref) (list_literal)] @part)
]
[(name) (namespace_name)] @name
