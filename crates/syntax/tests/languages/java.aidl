package «namespace|pantry»;

«directive|parcelable» «struct|Jar» { int «member|size»; }

«directive|oneway» interface «interface|IShelf» {
    const String «member|NAME» = "ghost";
    void «prototype IShelf/put|put»(«directive|in» Jar «parameter|jar», «directive|out» List<Jar> «parameter|rest») = 1;
}
