using System.ComponentModel;
using System.IO;
using System.Linq;
using UnityEditor;

namespace AtlasEditor
{
    static class PreviewAtlasMenu
    {
        const string Item = "Assets/Preview Atlas";

        [MenuItem(Item, true)]
        static bool CanPreview()
        {
            return Selected().Length > 0;
        }

        [MenuItem(Item, false, 21)]
        static void Preview()
        {
            try
            {
                // In Unity, GetFullPath also resolves the virtual Packages folder.
                Launcher.Open(Selected().Select(Path.GetFullPath));
            }
            catch (Win32Exception)
            {
                EditorUtility.DisplayDialog(
                    "Atlas Editor was not found",
                    "Run \"atlas-editor integrate install\" once, or in Atlas Editor choose " +
                    "Tools > Add Preview Atlas to File Manager.",
                    "OK");
            }
        }

        // assetGUIDs includes a folder that is chosen in the left pane of the two-column layout.
        static string[] Selected()
        {
            return Selection.assetGUIDs
                .Select(guid => AssetDatabase.GUIDToAssetPath(guid))
                .Where(path => AssetDatabase.IsValidFolder(path)
                    || path.EndsWith(".spriteatlas") || path.EndsWith(".spriteatlasv2"))
                .ToArray();
        }
    }
}
