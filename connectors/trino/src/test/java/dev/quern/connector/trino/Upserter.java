package dev.quern.connector.trino;

import java.io.IOException;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.DataWriter;
import org.apache.iceberg.io.OutputFile;

/** Writes to table {@code t (n integer)} as Flink does: new rows, and deletes by value. */
final class Upserter {
  private final Table table;
  private final RowDelta commit;

  Upserter(String schema) {
    this.table = new BaseTable(new LocalTableFiles(schema, "t"), "t");
    this.commit = table.newRowDelta();
  }

  Upserter insert(int n) throws IOException {
    var writer =
        Avro.writeData(newFile())
            .schema(table.schema())
            .createWriterFunc(DataWriter::create)
            .withSpec(table.spec())
            .withPartition(partition(table.spec(), n))
            .<Record>build();
    try (writer) {
      writer.write(row(n));
    }
    commit.addRows(writer.toDataFile());
    return this;
  }

  /** Specs are numbered from 0, in the order that the table had them. */
  Upserter delete(int n, int specId) throws IOException {
    PartitionSpec spec = table.specs().get(specId);
    var writer =
        Avro.writeDeletes(newFile())
            .rowSchema(table.schema())
            .createWriterFunc(DataWriter::create)
            .withSpec(spec)
            .withPartition(partition(spec, n))
            .equalityFieldIds(table.schema().findField("n").fieldId())
            .<Record>buildEqualityWriter();
    try (writer) {
      writer.write(row(n));
    }
    commit.addDeletes(writer.toDeleteFile());
    return this;
  }

  void commit() {
    commit.commit();
  }

  private OutputFile newFile() {
    return table.io().newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".avro");
  }

  private PartitionKey partition(PartitionSpec spec, int n) {
    var key = new PartitionKey(spec, table.schema());
    key.partition(row(n));
    return key;
  }

  private Record row(int n) {
    return GenericRecord.create(table.schema()).copy("n", n);
  }
}
