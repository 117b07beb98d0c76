package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.dialect.DuckDbTypes;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import dev.quern.model.table.NestedType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One column of a Parquet file.
 *
 * @param read the column as the engine reads it
 * @param leaves its values without members, in order
 * @param firstLeaf the number of the first of them in the file
 * @param isAmbiguous whether its name, or that of a member, differs from another only in case
 */
record ParquetColumn(
    ParquetFooter footer,
    FileColumn read,
    List<ParquetFooter.Element> leaves,
    int firstLeaf,
    boolean isAmbiguous) {
  /** Pairs the footer's columns with those that the engine reads. */
  static List<ParquetColumn> allOf(ParquetFooter footer, List<FileColumn> read) {
    Iterator<ParquetFooter.Element> schema = footer.schema().listIterator(1);
    List<Node> nodes = read.stream().map(unused -> Node.read(schema)).toList();
    Set<String> repeated = Node.repeatedNames(nodes);
    List<ParquetColumn> columns = new ArrayList<>();
    int leaf = 0;
    for (Node node : nodes) {
      List<ParquetFooter.Element> leaves = node.leaves().toList();
      boolean isAmbiguous = repeated.contains(node.key()) || node.repeatsAName();
      columns.add(new ParquetColumn(footer, read.get(columns.size()), leaves, leaf, isAmbiguous));
      leaf += leaves.size();
    }
    return columns;
  }

  /** Whether the column holds anything but NULL, if the statistics tell. */
  Optional<Boolean> hasValues() {
    if (IntStream.range(firstLeaf, firstLeaf + leaves.size()).anyMatch(footer.filled()::contains)) {
      return Optional.of(true);
    }
    // An empty list has no leaf values, and yet is not NULL.
    boolean unsure =
        footer.uncounted().contains(firstLeaf)
            || !read.type().isPortable()
            || read.type().is(Kind.TEXT_ARRAY);
    return unsure && footer.rows() > 0 ? Optional.empty() : Optional.of(false);
  }

  boolean hasBytes() {
    return leaves.stream().anyMatch(ParquetColumn::isBytes);
  }

  /**
   * Whether the file's statistics would mislead DuckDB. It returns a double's bounds, which may be
   * NaN or -0, as MIN and MAX, and its Bloom filters tell equal doubles apart.
   */
  boolean hasFalseStatistics() {
    return read.engineType().equals("DOUBLE")
        || (footer.hasSignedBounds()
            && leaves.stream().anyMatch(ParquetFooter.Element::isUnsigned));
  }

  /** Returns why no value of the column can be trusted, if that is so. */
  Optional<String> fault() {
    String column = "column '" + read.name() + "' ";
    if (isAmbiguous) {
      return Optional.of(
          column + "has a name, or a field, that differs from another only in case; rename one");
    }
    return leaves.stream()
        .filter(leaf -> leaf.precision() > DataType.MAX_PRECISION)
        .findFirst()
        .map(
            leaf ->
                "%shas decimals of %s digits, and no type holds more than %s; write it with fewer"
                    .formatted(column, leaf.precision(), DataType.MAX_PRECISION));
  }

  FileColumn field(StoredValue value, FileColumn.Origin origin) {
    return value.type().equals(DataType.OTHER)
        ? new FileColumn(read.name(), DataType.OTHER, read.engineType(), origin, null)
        : FileColumn.of(read.name(), value.type(), origin);
  }

  /**
   * Returns how the column is read.
   *
   * @param bytesAreText whether bytes without a stated meaning are UTF-8, as Impala and Hive write
   *     it
   * @param wallClock whether INT96 holds times without a zone, rather than instants as Spark has it
   */
  StoredValue value(boolean bytesAreText, boolean wallClock) {
    // A variant is one value to the engine, and several leaves.
    if (leafCount(read.type()) != leaves.size() || (read.isOpaque() && !hasBytes())) {
      return new StoredValue(DataType.OTHER, read.engineType(), null, List.of());
    }
    IntStream indexes = IntStream.range(0, leaves.size());
    return assemble(
        read.type(), indexes.mapToObj(i -> leaf(i, bytesAreText, wallClock)).iterator());
  }

  private StoredValue leaf(int index, boolean bytesAreText, boolean wallClock) {
    ParquetFooter.Element leaf = leaves.get(index);
    DataType type = DuckDbTypes.portable(leaf.engineType());
    boolean rebased = leaf.isInt96() || type.is(Kind.DATE) || type.is(Kind.TIMESTAMPTZ);
    if (leaf.isInt96() && !wallClock) {
      type = DataType.TIMESTAMPTZ;
    } else if (isBytes(leaf) && bytesAreText) {
      type = DataType.TEXT;
    }
    JulianRebase rebase = rebased ? footer.rebase(firstLeaf + index, leaf) : null;
    return new StoredValue(type, leaf.engineType(), rebase, List.of());
  }

  private static StoredValue assemble(DataType read, Iterator<StoredValue> leaves) {
    NestedType nesting = NestedType.of(read).orElse(null);
    if (nesting == null) {
      return leaves.next();
    }
    List<StoredValue> values = new ArrayList<>();
    List<Column> members = new ArrayList<>();
    for (Column member : nesting.members()) {
      StoredValue value = assemble(member.type(), leaves);
      values.add(value);
      members.add(new Column(member.name(), value.type()));
    }
    return new StoredValue(
        new NestedType(nesting.form(), members).type(), DuckDbTypes.sql(read), null, values);
  }

  private static int leafCount(DataType type) {
    NestedType nesting = NestedType.of(type).orElse(null);
    return nesting == null
        ? 1
        : nesting.members().stream().mapToInt(member -> leafCount(member.type())).sum();
  }

  private static boolean isBytes(ParquetFooter.Element leaf) {
    return leaf.physicalType().equals("BYTE_ARRAY") && leaf.engineType().equals(StoredValue.BINARY);
  }

  /** An element of the schema with those below it. */
  private record Node(ParquetFooter.Element element, List<Node> members) {
    static Node read(Iterator<ParquetFooter.Element> schema) {
      ParquetFooter.Element element = schema.next();
      return new Node(
          element, Stream.generate(() -> read(schema)).limit(element.members()).toList());
    }

    static Set<String> repeatedNames(List<Node> siblings) {
      Set<String> seen = new HashSet<>();
      return siblings.stream()
          .map(Node::key)
          .filter(key -> !seen.add(key))
          .collect(Collectors.toSet());
    }

    String key() {
      return element.name().toLowerCase(Locale.ROOT);
    }

    boolean repeatsAName() {
      return !repeatedNames(members).isEmpty() || members.stream().anyMatch(Node::repeatsAName);
    }

    Stream<ParquetFooter.Element> leaves() {
      return members.isEmpty() ? Stream.of(element) : members.stream().flatMap(Node::leaves);
    }
  }
}
