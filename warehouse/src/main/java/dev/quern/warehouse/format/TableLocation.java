package dev.quern.warehouse.format;

import dev.quern.model.table.TableName;
import java.nio.file.Path;

/**
 * The folder, or the single file, in which a table is stored.
 *
 * @param name the path as messages show it
 */
public record TableLocation(TableName table, Path path, String name) {}
