package dev.quern.warehouse.format;

import dev.quern.model.table.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a table format may ask of the engine, so that the format itself writes no SQL. */
public interface FileInspector {
  /**
   * Finds the columns of a table from its files. Returns empty if neither these files nor the
   * table's earlier ones name any column.
   */
  Optional<Inspection> inspect(List<DataFile> files);

  /**
   * What the engine found in one file.
   *
   * @param interpretation changes when the table's other files give this one's values a new meaning
   */
  record InspectedFile(DataFile file, long rows, String interpretation) {}

  /** The files of one version as the engine reads them. */
  interface Inspection {
    List<Column> columns();

    /** Returns the files in the order in which they were given. */
    List<InspectedFile> files();

    /** Returns a text that changes with the names and types of the columns. */
    String columnsSignature();

    /** Returns a text that changes with the table's read options. */
    String optionsSignature();

    /** Returns a FROM item over all the files. It is tagged with the version, to trace failures. */
    String relation(String version);

    /** Returns a FROM item over some of the files, with each one's number in the column PART. */
    String relationByPart(String version, Map<DataFile, Long> parts);
  }
}
