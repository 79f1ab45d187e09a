# docker build --target manager .    or    docker build --target worker .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -DskipTests package -pl manager-app,worker-app -am

FROM eclipse-temurin:17-jre AS node
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 partita \
    && mkdir /data /jobs
USER 10001
# csvImport reads under the working directory.
WORKDIR /data
ENV SERVER_PORT=8080
EXPOSE 8080
ENTRYPOINT ["java", "-XX:+ExitOnOutOfMemoryError", "-Dloader.path=/jobs", "-jar", "/opt/partita.jar"]

FROM node AS worker
COPY --from=build /src/worker-app/target/partita-worker-exec.jar /opt/partita.jar

FROM node AS manager
COPY --from=build /src/manager-app/target/partita-manager-exec.jar /opt/partita.jar
