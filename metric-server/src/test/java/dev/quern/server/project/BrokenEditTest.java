package dev.quern.server.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.server.Shop;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.project.BrokenView.Serving;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which broken edits close a view, and which leave its last good definition serving. */
class BrokenEditTest {
  private static final String OPEN =
      """
      source: orders
      dimensions:
        - {name: day, expr: day}
        - {name: outlet, expr: channel}
      measures:
        - {name: sold, expr: COUNT(*)}
        - {name: top, expr: MAX(amount)}
      """;
  private static final String GUARDED =
      OPEN
          + """
            - name: total
              expr: SUM(amount)
              roles:
                - boss
          access:
            row_filter:
              outlet = 'web' AND id > 0
          """;
  private static final String ON_SHOP = "source: shop\nmeasures: [{name: n, expr: COUNT(*)}]\n";

  private static Warehouse tables;

  private final ProjectCompiler compiler = new ProjectCompiler(ProjectConfig.DEFAULT);
  private final Map<String, String> files = new HashMap<>();

  @BeforeAll
  static void open(@TempDir Path dir) {
    tables = WarehouseConfig.embedded().inspect(Shop.in(dir).dir());
  }

  @AfterAll
  static void close() {
    tables.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          measures: | access: {row_filter: id > 1}~measures:      | NOTHING
          measures: | acess: {rowfiltr: id > 1}~measures:         | NOTHING
          measures: | access: {roles: [boss~measures:             | NOTHING
          measures: | ---~access: {roles: boss}~measures:         | NOTHING
          measures: | permissions: [boss]~measures:               | NOTHING
          : day}    | : day, role: boss}                          | NOTHING
          : day}    | : "IF(is_membr('boss'), day, NULL)"}        | NOTHING
          orders    | guarded                                     | NOTHING
          orders    | guarded~[                                   | NOTHING
          orders    | [                                           | LAST_GOOD_DEFINITION
          orders    | orders~filtr: id > 1                        | LAST_GOOD_DEFINITION
          : day}    | : dy}                                       | LAST_GOOD_DEFINITION
          """)
  void anOpenViewClosesIfTheEditLooksLikeAPolicy(String old, String edit, Serving serving) {
    write("guarded", GUARDED);
    assertAfterEdit(OPEN, old, edit, serving);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'web'       | 'shop'                            | NOTHING
          - boss      | - owner                           | NOTHING
          : channel}  | : upper(channel)}                 | NOTHING
          : channel}  | : channel, expr: upper(channel)}  | NOTHING
          : day}      | : day}~  - {name: id, expr: -id}  | NOTHING
          MAX(amount) | MEASURE(total)                    | NOTHING
          orders      | SELECT * FROM orders WHERE id > 2 | NOTHING
          orders      | [                                 | NOTHING
          : day}      | : dy}                             | LAST_GOOD_DEFINITION
          : channel}  | : channel, comment: Where}        | LAST_GOOD_DEFINITION
          orders      | orders~coment: Orders             | LAST_GOOD_DEFINITION
          """)
  void aGuardedViewClosesIfWhatItsPoliciesReadHasChanged(String old, String edit, Serving serving) {
    assertAfterEdit(GUARDED, old, edit, serving);
  }

  @Test
  void aSecondFileOfTheSameNameClosesTheView() {
    write("shop", OPEN);
    files.put("views/shop.yml", GUARDED);
    assertThat(load().views().find("shop")).isEmpty();
  }

  @Test
  void aPolicyAddedOverABrokenViewClosesOnlyTheUpperOne() {
    write("shop", OPEN);
    write("upper", ON_SHOP);
    write("shop", "source: [");
    ProjectState state = write("upper", ON_SHOP + "access: {roles: boss}\n");
    assertThat(state.views().find("upper")).isEmpty();
    assertThat(state.views().find("shop")).isPresent();
  }

  /** Makes the edit, in which ~ ends a line, together with a typo in a measure. */
  private void assertAfterEdit(String view, String old, String edit, Serving serving) {
    write("shop", view);
    assertThat(write("upper", ON_SHOP).faults()).isEmpty();
    assertThat(view).containsOnlyOnce(old);
    String typo = view.replace("COUNT", "CONT");

    ProjectState state = write("shop", typo.replace(old, edit.replace('~', '\n')));
    assertThat(state.brokenViews())
        .extracting(BrokenView::serving)
        .containsExactly(serving, serving);
    assertThat(state.views().find("upper").isEmpty()).isEqualTo(serving == Serving.NOTHING);
    assertThat(write("shop", typo).views().find("shop")).isPresent();
  }

  private ProjectState write(String view, String text) {
    files.put("views/" + view + ".yaml", text);
    return load();
  }

  private ProjectState load() {
    return compiler.compile(ProjectLoader.parse(files, ProjectConfig.DEFAULT, Map.of()), tables);
  }
}
