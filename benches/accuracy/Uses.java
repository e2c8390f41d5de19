import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/**
 * Prints each use of a name in the files that standard input lists: the name, its place, and the
 * places that declare it, of which a library's name has none. The arguments are javac's.
 */
class Uses {
  final Trees trees;
  final Map<Element, String> declarations = new HashMap<>();
  final PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
  CompilationUnitTree unit;
  String text;

  Uses(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] flags) throws IOException {
    var paths = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    // A missing library must not stop the types of the rest from being worked out.
    var options = new ArrayList<>(List.of("-proc:none", "-XDshould-stop.ifError=FLOW"));
    options.addAll(List.of(flags));
    var sources = files.getJavaFileObjectsFromStrings(paths);
    var task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, sources);
    var units = task.parse();
    task.analyze();

    var uses = new Uses(Trees.instance(task));
    for (var scanner : List.of(uses.new Declarations(), uses.new References())) {
      for (var unit : units) {
        uses.unit = unit;
        uses.text = unit.getSourceFile().getCharContent(true).toString();
        scanner.scan(unit, null);
      }
    }
    uses.out.flush();
  }

  int start(Tree tree) {
    return (int) trees.getSourcePositions().getStartPosition(unit, tree);
  }

  /** Negative for a tree that is absent, or that the compiler made up. */
  int end(Tree tree) {
    return tree == null ? -1 : (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  String place(int offset) {
    var before = text.substring(text.lastIndexOf('\n', offset) + 1, offset);
    int column = before.getBytes(StandardCharsets.UTF_8).length + 1;
    long line = unit.getLineMap().getLineNumber(offset);
    return unit.getSourceFile().getName() + ":" + line + ":" + column;
  }

  class Declarations extends TreePathScanner<Void, Void> {
    /** Notes the first `name` in `tree` that follows the parts of its `head`. */
    void declare(Tree tree, Name name, Tree... head) {
      int from = Arrays.stream(head).mapToInt(Uses.this::end).reduce(start(tree), Math::max);
      var word = Pattern.compile("\\b" + Pattern.quote(name.toString()) + "\\b").matcher(text);
      if (!name.isEmpty() && from >= 0 && word.find(from) && word.end() <= end(tree)) {
        declarations.put(trees.getElement(getCurrentPath()), place(word.start()));
      }
    }

    @Override
    public Void visitClass(ClassTree tree, Void nothing) {
      declare(tree, tree.getSimpleName(), tree.getModifiers());
      return super.visitClass(tree, nothing);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void nothing) {
      var owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
      var name = tree.getReturnType() == null ? owner.getSimpleName() : tree.getName();
      declare(tree, name, tree.getModifiers(), tree.getReturnType());
      return super.visitMethod(tree, nothing);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void nothing) {
      declare(tree, tree.getName(), tree.getModifiers(), tree.getType());
      return super.visitVariable(tree, nothing);
    }

    @Override
    public Void visitTypeParameter(TypeParameterTree tree, Void nothing) {
      declare(tree, tree.getName());
      return super.visitTypeParameter(tree, nothing);
    }
  }

  class References extends TreePathScanner<Void, Void> {
    /** Prints the use of the `name` with which `tree` ends, if the compiler has resolved it. */
    void use(Tree tree, Name name) {
      var element = trees.getElement(getCurrentPath());
      int offset = end(tree) - name.length();
      if (element == null
          || element instanceof PackageElement
          || element.asType().getKind() == TypeKind.ERROR
          || javax.lang.model.SourceVersion.isKeyword(name)
          || !text.startsWith(name.toString(), offset)) {
        return;
      }
      var row = new ArrayList<>(List.of(name.toString(), place(offset)));
      if (declarations.containsKey(element)) {
        row.add(declarations.get(element));
        Optional.ofNullable(declarations.get(constructor())).ifPresent(row::add);
      } else if (isInSource(element)) {
        return;
      }
      out.println(String.join("\t", row));
    }

    /** Whether this lies in the source, though it may not be written there, as `values()`. */
    boolean isInSource(Element element) {
      return element != null
          && (declarations.containsKey(element) || isInSource(element.getEnclosingElement()));
    }

    /** The constructor that the current name calls, if it follows `new`. */
    Element constructor() {
      var path = getCurrentPath();
      if (path.getParentPath().getLeaf() instanceof ParameterizedTypeTree generic
          && generic.getType() == path.getLeaf()) {
        path = path.getParentPath();
      }
      var parent = path.getParentPath();
      return parent.getLeaf() instanceof NewClassTree call && call.getIdentifier() == path.getLeaf()
          ? trees.getElement(parent)
          : null;
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void nothing) {
      use(tree, tree.getName());
      return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void nothing) {
      use(tree, tree.getIdentifier());
      return super.visitMemberSelect(tree, nothing);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void nothing) {
      use(tree, tree.getName());
      return super.visitMemberReference(tree, nothing);
    }
  }
}
