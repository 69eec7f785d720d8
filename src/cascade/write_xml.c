/* Records as new-format XML. Feature i belongs to node i. */
#include <locale.h>
#include <stdlib.h>

#include "cascade/model.h"
#include "core/status.h"

/* Nine digits bring a float back exactly. */
static void write_real(FILE *file, float value)
{
    if (isinf(value))
        fputs(value < 0 ? " -.Inf" : " .Inf", file);
    else
        fprintf(file, " %.8e", value);
}

/* Numbers the nodes breadth first, and the leaves as they are met. `queue` has room for the nodes.
 */
static void write_tree(const cvg_model *model, uint32_t root, uint32_t *queue, FILE *file)
{
    const cvg_haar_node *const nodes = model->records.nodes;
    cvg_haar_node_desc side;
    int count = 1;
    int leaves = 0;
    queue[0] = root;
    fputs("        <_><internalNodes>", file);
    for (int i = 0; i < count; i++) {
        for (int left = 1; left >= 0; left--) {
            const bool leaf = cvg_haar_take_side(&nodes[queue[i]], left, &side);
            fprintf(file, " %d", leaf ? -leaves++ : count);
            if (!leaf)
                queue[count++] = side.next_node;
        }
        fprintf(file, " %u", queue[i]);
        for (int word = 0; model->subsets && word < CVG_SUBSET_WORDS; word++)
            fprintf(file, " %d", (int32_t)model->subsets[queue[i] * CVG_SUBSET_WORDS + word]);
        if (!model->subsets)
            write_real(file, nodes[queue[i]].threshold);
    }
    fputs("</internalNodes>\n          <leafValues>", file);
    for (int i = 0; i < count; i++)
        for (int left = 1; left >= 0; left--)
            if (cvg_haar_take_side(&nodes[queue[i]], left, &side))
                write_real(file, side.leaf_value);
    fputs("</leafValues></_>\n", file);
}

static void write_feature(const cvg_model *model, cvg_haar_feature_desc desc, FILE *file)
{
    const cvg_haar_feature *rect = model->records.features + cvg_haar_first_feature(desc);
    if (model->subsets) {
        fprintf(file, "    <_><rect>%d %d %d %d</rect></_>\n", rect->x, rect->y, rect->width,
                rect->height);
        return;
    }
    fputs("    <_><rects>", file);
    for (uint32_t i = 0; i < cvg_haar_feature_count(desc); i++, rect++) {
        fprintf(file, "<_>%d %d %d %d", rect->x, rect->y, rect->width, rect->height);
        write_real(file, rect->weight);
        fputs("</_>", file);
    }
    fprintf(file, "</rects><tilted>%d</tilted></_>\n", cvg_haar_is_tilted(desc));
}

static void write_cascade(const cvg_model *model, uint32_t *queue, FILE *file)
{
    const cvg_haar_records *const records = &model->records;
    int most_trees = 0;
    for (uint32_t stage = 0; stage < records->stage_count; stage++)
        most_trees = cvg_max(most_trees, records->stages[stage].root_count);
    fprintf(file,
            "<?xml version=\"1.0\"?>\n<opencv_storage>\n<cascade "
            "type_id=\"opencv-cascade-classifier\">\n"
            "  <stageType>BOOST</stageType>\n  <featureType>%s</featureType>\n"
            "  <height>%u</height>\n  <width>%u</width>\n"
            "  <stageParams><maxWeakCount>%d</maxWeakCount></stageParams>\n"
            "  <featureParams><maxCatCount>%d</maxCatCount></featureParams>\n"
            "  <stageNum>%u</stageNum>\n  <stages>\n",
            model->subsets ? "LBP" : "HAAR", records->window_height, records->window_width,
            most_trees, model->subsets ? 256 : 0, records->stage_count);
    for (const cvg_haar_stage *stage = records->stages;
         stage < records->stages + records->stage_count; stage++) {
        fprintf(file, "    <_><maxWeakCount>%d</maxWeakCount>\n      <stageThreshold>",
                stage->root_count);
        write_real(file, stage->threshold);
        fputs("</stageThreshold>\n      <weakClassifiers>\n", file);
        for (uint32_t tree = 0; tree < stage->root_count; tree++)
            write_tree(model, stage->first_root + tree, queue, file);
        fputs("      </weakClassifiers></_>\n", file);
    }
    fputs("  </stages>\n  <features>\n", file);
    for (uint32_t node = 0; node < records->node_count; node++)
        write_feature(model, records->nodes[node].feature_desc, file);
    fputs("  </features>\n</cascade>\n</opencv_storage>\n", file);
}

cvg_status cvg_write_xml(const void *context, FILE *file)
{
    const cvg_model *const model = context;
    const cvg_haar_records *const records = &model->records;
    for (const cvg_haar_node *node = records->nodes; node < records->nodes + records->node_count;
         node++)
        for (uint32_t i = 0; i < cvg_haar_feature_count(node->feature_desc); i++) {
            const cvg_haar_feature rect =
                records->features[cvg_haar_first_feature(node->feature_desc) + i];
            if (rect.x == records->window_width || rect.y == records->window_height)
                return CVG_FAIL(
                    CVG_ERROR_FORMAT,
                    "node %td has an empty rectangle on the window's edge, which OpenCV refuses",
                    node - records->nodes);
        }
    uint32_t *const queue = malloc((records->node_count + 1) * sizeof *queue);
    /* The program's own locale may write a decimal comma. */
    const locale_t c_locale = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    const bool ready = queue && c_locale;
    if (ready) {
        const locale_t callers = uselocale(c_locale);
        write_cascade(model, queue, file);
        uselocale(callers);
    }
    if (c_locale)
        freelocale(c_locale);
    free(queue);
    return ready ? CVG_OK : cvg_out_of_memory("writing a cascade");
}
