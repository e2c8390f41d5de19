(comment) @comment
(builtin_function
  (builtin_identifier) @_builtin
  (arguments . (string) @include)
  (#any-of? @_builtin "@import" "@embedFile" "@cInclude"))
[(string) (multiline_string) (character)] @string
[(integer) (float)] @number
[(builtin_identifier) (builtin_type)] @keyword

(variable_declaration . (identifier) @struct [(struct_declaration) (opaque_declaration)])
(variable_declaration . (identifier) @enum [(enum_declaration) (error_set_declaration)])
(variable_declaration . (identifier) @union (union_declaration))
; Without either keyword this node is an assignment.
(variable_declaration ["const" "var"] . (identifier) @variable)
(enum_declaration (container_field name: (_) @enumerator) @extent)
(error_set_declaration (identifier) @enumerator @extent)
(container_field name: (_) @member)
(function_declaration name: (_) @prototype !body)
(function_declaration name: (_) @function)
(test_declaration (string) @function @name)

(block) @closure
(parameter name: (_) @parameter)
(payload (identifier) @local @extent)

(identifier) @name
